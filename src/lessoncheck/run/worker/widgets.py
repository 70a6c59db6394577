"""What an Output widget captures is shown inside it, and is no output of the cell."""

import io
import sys
from contextlib import suppress
from typing import Any, TextIO

# The widgets that are capturing, each with the streams to go back to.
capturing: dict[str, tuple[TextIO, TextIO]] = {}


class _Kernel:
    def get_parent(self) -> dict[str, Any]:
        return {"header": {"msg_id": "cell"}}


def serve_widgets() -> None:
    """Stand in for the front end, which a widget tells whose outputs it wants."""
    with suppress(ImportError):  # ipywidgets needs it, so without it there are no widgets
        import comm

        class Comm(comm.DummyComm):
            kernel = _Kernel()

            def publish_msg(self, msg_type: str, data: Any = None, *_: Any, **__: Any) -> None:
                state = data.get("state") if isinstance(data, dict) else None
                wanted = state.get("msg_id") if isinstance(state, dict) else None
                if wanted and self.comm_id not in capturing:
                    capturing[self.comm_id] = sys.stdout, sys.stderr
                    sys.stdout, sys.stderr = io.StringIO(), io.StringIO()
                elif wanted == "" and self.comm_id in capturing:
                    sys.stdout, sys.stderr = capturing.pop(self.comm_id)

        comm.create_comm = Comm
