"""Two nodes of Debian's lwIP connect, exchange data and close, while one packet is lost or duplicated.

Fails unless each run is complete and has no bug, and a fault planted in lwIP is found.
"""

import sys

from environments import Library, Plant, Trial, measure, seconds_allowed
from sources import debian_source
from tools import ROOT

HARNESS = ROOT / "bench/networks/lwip"
CORE = (
    "def inet_chksum init ip mem memp netif pbuf tcp tcp_in tcp_out timeouts ipv4/icmp ipv4/ip4 ipv4/ip4_addr"
)
NO_RETRANSMISSION = Plant("no retransmission", "core/tcp.c", "pcb->rtime >= pcb->rto", "0")
TRIALS = (
    Trial(["--drop=0"]),
    Trial(["--drop=1"]),
    Trial(["--duplicate=1"]),
    Trial(["--drop=1", "--duplicate=1"]),
    Trial(["--drop=1", "--max-virtual-time=1min"], NO_RETRANSMISSION),
)


def main() -> int:
    seconds = seconds_allowed(__doc__)
    source, files = debian_source("lwip", "2.1.3+dfsg1") / "src", [f"core/{name}.c" for name in CORE.split()]
    library = Library(HARNESS / "echo.c", source, files, "include", ["-I", HARNESS, "--nodes=2"])
    passed = measure(library, TRIALS, seconds)
    print(f"{passed} of {len(TRIALS)} runs of lwIP are complete, and have no bug but the planted one")
    return 0 if passed == len(TRIALS) else 1


if __name__ == "__main__":
    sys.exit(main())
