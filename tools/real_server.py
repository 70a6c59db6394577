"""Test `lessoncheck review --model` against a real server: Ollama, with a very small model.

    hf download HuggingFaceTB/SmolLM2-135M-Instruct --local-dir smol \\
        --include '*.json' --include '*.safetensors' --include merges.txt
    python tools/real_server.py smol

It starts `ollama serve` on a free loopback port, with its files in a temporary folder, and stops it
again. The model is far too small to review anything. What is tested is the protocol, and that
useless replies do no harm.
"""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

LESSON = "```python\nsizes = [2, 4, 8]\n```\n\nThere are 5 sizes. The largest is 8.\n"
# Few threads and a short reply keep the test light.
MODELFILE = """FROM {folder}
PARAMETER num_ctx 8192
PARAMETER num_predict 400
PARAMETER num_thread 1
PARAMETER temperature 0
"""


def expect(what: str, condition: object) -> None:
    if not condition:
        raise click.ClickException(f"not true: {what}")
    click.echo(f"ok: {what}")


def review(model: str, *options: str) -> str:
    command = [sys.executable, "-m", "lessoncheck", "review", "lesson.md", "--model", model]
    done = subprocess.run([*command, *options], capture_output=True, text=True, check=False)
    click.echo(output := done.stderr + done.stdout)
    expect("it exits 0, with no traceback", done.returncode == 0 and "Traceback" not in output)
    return output


def test_running_server() -> None:
    output = review("smol")
    expect("tokens are counted", re.search(r"Tokens used: [1-9]\d* in, [1-9]\d* out", output))
    expect("with a schema, the reply is read", "Not reviewed" not in output)
    expect("an unchanged lesson costs nothing", "0 in, 0 out" in review("smol"))
    expect("a model with no schema answers", re.search(r"gave [12] answer", review("smol-plain")))
    expect("an absent model is one message", review("absent").count("Not reviewed") == 1)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, resolve_path=True))
def main(folder: str) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    common = {"model_name": "smol", "api_base": f"http://{host}/v1"}
    models = [
        common | {"model_id": "smol", "supports_schema": True},
        common | {"model_id": "smol-plain"},
        common | {"model_id": "absent", "model_name": "absent"},
    ]
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(home):
        os.environ.update(HOME=home, OLLAMA_MODELS=home, LLM_USER_PATH=home, OLLAMA_HOST=host)
        os.environ.update(OLLAMA_NO_CLOUD="1", no_proxy="127.0.0.1")
        Path("extra-openai-models.yaml").write_text(json.dumps(models))
        Path("Modelfile").write_text(MODELFILE.format(folder=folder))
        Path("lesson.md").write_text(LESSON)
        with Path("log").open("w") as log:
            server = subprocess.Popen(["ollama", "serve"], stdout=log, stderr=log)
        try:
            while subprocess.run(["ollama", "list"], capture_output=True, check=False).returncode:
                if server.poll() is not None:
                    raise click.ClickException(Path("log").read_text())
                time.sleep(0.2)
            subprocess.run(["ollama", "create", "smol"], capture_output=True, check=True)
            test_running_server()
        finally:
            server.terminate()
            server.wait()
        output = review("smol", "--no-cache")
        expect("a dead server is one message", output.count("cannot be reached") == 1)
        expect("the lesson is unchanged", Path("lesson.md").read_text() == LESSON)


if __name__ == "__main__":
    main()
