"""Python runs this at start-up in every process that a test spawns."""

import loopback_guard

loopback_guard.install()
