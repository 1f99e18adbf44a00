"""What can be made to go wrong."""

FAULTS = {
    "reversed": "the bar's roll runs the wrong way",
    "noisy": "its axes jitter",
    "short_travel": "its pitch reaches only 60 % of the way",
    "cross_wired": "its pitch and roll are exchanged",
    "cross_talk": "its pitch also moves its roll",
    "slow": "it sends 8 lines a second",
    "broken_wire": "its roll reads far outside the calibration",
    "silent": "it falls silent for 2 s in every 10",
    "unplugged": "it is unplugged for 2 s in every 10",
    "hung": "it says nothing until its port has been opened a second time",
    "reboot": "it restarts whenever its port opens, as an Arduino does",
    "garbage": "a tenth of its lines are damaged or far too long",
    "wrong_baud": "it talks at 9600 baud, or at 57600 if the rig file says 9600",
    "missing": "its port does not exist",
    "busy": "another program has its port",
    "forbidden": "its port may not be opened, except by root",
    "stalled_display": "a device with no input stops reading",
    "uncompensated": "the vario ignores the pitot pressure",
}
