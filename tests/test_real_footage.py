import json
import subprocess
import sys


def test_the_bundled_model_on_real_footage(real):
    printed = subprocess.run([sys.executable, "-B", real / "check.py"], capture_output=True, text=True, check=True)
    figures = json.loads(printed.stdout.splitlines()[-1])
    assert figures["match"] <= 0.03
    assert figures["order"] >= 0.96
    assert figures["look"] <= 0.5
    assert figures["tray"] <= 0.1
    assert figures["stop"] == 1
    assert figures["still"] == 0
