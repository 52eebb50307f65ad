"""The equipment check's process. It is sent one request, then the keys pressed in the terminal."""

from device.capture.cameras import OpenCvHub, ask_permission
from device.process import parent
from kiosk.engine.setup import check
from kiosk.engine.setup.guide import Stopped
from kiosk.engine.setup.report import STOPPED, Report
from kiosk.failures import explain
from kiosk.i18n import set_language


def main() -> None:
    link = parent()
    while not (arrived := link.receive(wait_s=1.0)):
        pass
    request, report = arrived[0], Report()
    try:
        set_language(request.language)
        ask_permission()
        hub = OpenCvHub(request.settings.headset.sources.values(), models=None)
        report = check.run(request, hub, link.send, link.receive)
    except Stopped:
        report.problem("check", STOPPED)
    except Exception as error:  # noqa: BLE001 - it is shown as one plain sentence
        report.problem("check", explain(error))
    link.send(report)
    link.close()


if __name__ == "__main__":
    main()
