import pytest
import torch

from cooksight import CooksightError
from cooksight.illustrate.machine import CPU, Machine, Needs, enough_memory

GB = 10**9
CUDA = torch.device("cuda")
KLEIN = Needs(4 * GB, 39 * GB // 10, 2 * GB)
DEV = Needs(49 * GB // 10, 12 * GB, 2 * GB)


def test_a_16_gb_card_holds_klein_and_takes_dev_block_by_block():
    machine = Machine(CUDA, 32 * GB, 16 * GB)
    klein, dev = machine.place(KLEIN, "auto"), machine.place(DEV, "auto")
    assert (klein.offloaded, dev.offloaded) == (False, True)
    assert klein.dtype == dev.dtype == torch.bfloat16
    assert klein.encoder_device == dev.encoder_device == CUDA
    assert max(klein.device_bytes, dev.device_bytes) <= 16 * GB


def test_a_small_old_card_uses_float16_and_leaves_the_encoder_on_the_cpu():
    placement = Machine(CUDA, 16 * GB, 8 * GB, has_bfloat16=False).place(KLEIN, "auto")
    assert (placement.dtype, placement.safe_dtype, placement.encoder_device) == (torch.float16, torch.bfloat16, CPU)


def test_a_cpu_without_bfloat16_uses_it_only_to_save_memory():
    assert Machine(CPU, 32 * GB, has_bfloat16=False).place(KLEIN, "auto").dtype == torch.float32
    assert Machine(CPU, 16 * GB, has_bfloat16=False).place(KLEIN, "auto").dtype == torch.bfloat16


@pytest.mark.parametrize("machine", [Machine(torch.device("mps"), 16 * GB), Machine(CUDA, 16 * GB, 16 * GB)])
def test_too_little_memory_says_how_much_and_what_to_do(machine):
    with pytest.raises(CooksightError, match=r"too little memory: .* GB .*--model"):
        machine.place(DEV, "auto")


def test_running_out_of_memory_is_one_line_and_other_faults_are_not_hidden():
    with pytest.raises(CooksightError, match="ran out of memory"), enough_memory():
        torch.empty(2**60, dtype=torch.uint8)
    with pytest.raises(RuntimeError, match="size"), enough_memory():
        torch.zeros(2) + torch.zeros(3)
