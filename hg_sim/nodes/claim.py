"""One simulator to a namespace, since two would fill each other's bags."""

import hashlib
import os
import socket
import sys

from hg_common.errors import InputError


def claim_namespace(namespace: str) -> socket.socket:
    """The claim holds on this machine until it is closed or its process ends, however that ends."""
    claim = socket.socket(socket.AF_UNIX)
    if sys.platform != "linux":  # only Linux has socket names that need no file
        return claim
    graph = f"{os.environ.get('ROS_DOMAIN_ID') or 0} {namespace}"
    try:
        claim.bind(f"\0hg_sim {hashlib.sha256(graph.encode()).hexdigest()}")
    except OSError:
        claim.close()
        raise InputError(
            f"a simulator is already flying in {namespace}; stop it, or use another --namespace"
        ) from None
    return claim
