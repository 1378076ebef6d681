from cooksight.evaluate.bench import bench
from cooksight.training.nets.paper import PaperGenerator


def test_the_papers_generator_has_its_published_size():
    assert round(sum(weight.numel() for weight in PaperGenerator().parameters()) / 1e6, 2) == 8.68


def test_bench_times_both_sides_of_both_tasks(model):
    timings = bench(model, rounds=1)
    assert [timing.task for timing in timings] == ["three looks", "one comparison"]
    assert all(timing.ours_ms > 0 and timing.paper_ms > 0 for timing in timings)
