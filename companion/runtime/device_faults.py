"""The cause and the remedy for each code that a driver in `hardware` can raise."""

from dataclasses import replace

from companion.rules.phrase import Phrase, say
from companion.status.faults import Fault
from hardware.errors import DeviceError

_FREE_CAMERA = say("sudo systemctl stop bluff, and be in the group video")
_PLUG_WEBCAM = say("plug the webcam in, and check its number or file (--camera, or `device` under [camera])")
_FREE_WEBCAM = say("close other camera programs (on a Pi: sudo systemctl stop bluff), and be in the group video")
_ALLOW_WEBCAM = say("plug it in, close other camera programs, and allow the camera in the system's privacy settings")
_STREAM_EXAMPLE = say("write it like http://192.168.1.20:8080/video or rtsp://192.168.1.20/live")
_START_STREAM = say("start the camera or its app on the same network, and check the address")
_GIVE_PASSWORD = say("put the right ones into the address, as user:password@ before the host")
_FIND_STREAM = say("look the stream's address up in the camera's app or manual; in phone apps it often ends in /video")
_CLOSE_VIEWERS = say("close whatever else shows this camera, and check the address")
_KEEP_STREAMING = say("keep the camera or its app awake, and near the Wi-Fi")
_SET_STREAM = say("set the camera to MJPEG or H.264, at 1920 × 1080")
_CHECK_CAMERA = say("check the camera, and its cable if it has one")
_CHECK_CABLE = say("check the camera's cable at both ends, with the power off, and keep it short")
_CHECK_RIBBON = say("check its ribbon cable with the power off")
_RIBBON_OR_WEBCAM = say('{check}; for a webcam set kind = "usb" under [camera]', check=_CHECK_RIBBON)
_INSTALL_PICAMERA2 = say("on a Pi: sudo apt install python3-picamera2, and keep pip's NumPy away from it")
_CHECK_WIRES = say("check the display's wires, and `address` and `bus` under [display] in the settings")
_JOIN_GROUP = say("sudo adduser $USER {group}, then log in again")
_FREE_PIN = say("stop whatever else uses the pin (sudo systemctl stop bluff), or choose another in the settings")
_ALLOW_POWER_OFF = say("run the installer again for its polkit rule, or use: sudo poweroff")

CAUSES_AND_REMEDIES = {
    # The camera
    "camera-off": (say("switched off in the settings"), say("choose another `kind` under [camera]")),
    "nothing-simulated": (say("the simulated camera has no picture"), say("show it a table or a photo")),
    "no-webcam": (say("no webcam was found"), _PLUG_WEBCAM),
    "webcam-busy": (say("the webcam is busy or forbidden"), _FREE_WEBCAM),
    "webcam-unavailable": (say("the webcam is missing, busy or forbidden"), _ALLOW_WEBCAM),
    "webcam-silent": (say("the webcam gives no picture"), _PLUG_WEBCAM),
    "no-browser": (say("no device is filming"), say("the host can choose a phone or the webcam")),
    "browser-silent": (
        say("the camera's page sends no pictures"),
        say("keep that page in front on a device that is awake, and the game goes on by itself"),
    ),
    "browser-lags": (
        say("the camera's pictures come too late"),
        say("close other programs on that device, or bring it nearer to the Wi-Fi's router"),
    ),
    "webcam-garbled": (say("the webcam's pictures are damaged"), say("try another USB port, cable or camera")),
    "stream-address": (say("the stream's address cannot be understood"), _STREAM_EXAMPLE),
    "stream-unreachable": (say("{address} does not answer"), _START_STREAM),
    "stream-password": (say("{address} wants another user name or password"), _GIVE_PASSWORD),
    "stream-not-found": (say("{address} has no stream at that path"), _FIND_STREAM),
    "stream-refused": (say("{address} refuses to stream"), _CLOSE_VIEWERS),
    "not-a-stream": (say("{address} gives a web page or something else that is no stream"), _FIND_STREAM),
    "stream-without-video": (say("{address} sends no video that can be read"), _SET_STREAM),
    "stream-silent": (say("{address} has sent no picture for {seconds} s"), _KEEP_STREAMING),
    "stream-ended": (say("{address} has ended its stream"), _KEEP_STREAMING),
    "stream-garbled": (say("the pictures from {address} are damaged or too large"), _SET_STREAM),
    "no-picamera2": (say("picamera2 cannot be loaded"), _INSTALL_PICAMERA2),
    "no-module": (say("no camera module was found"), _RIBBON_OR_WEBCAM),
    "module-busy": (say("it is busy or forbidden"), _FREE_CAMERA),
    "module-not-set-up": (say("it cannot be set up"), say("close other camera programs, or reboot")),
    "module-silent": (say("no picture for {seconds} s"), _CHECK_CABLE),
    "camera-closed": (say("it is closed"), say("open it again")),
    "camera-silent": (say("no answer for {seconds} s"), _CHECK_CAMERA),
    "camera-failed": (say("it failed"), _CHECK_CAMERA),
    "camera-hangs": (say("its driver hangs"), _CHECK_CAMERA),
    # The display
    "no-panel": (say("the panel does not answer"), _CHECK_WIRES),
    "panel-lost": (say("the panel stopped answering"), _CHECK_WIRES),
    "bus-off": (say("{bus} is switched off"), say("on a Pi: sudo raspi-config nonint do_{option} 0")),
    "bus-forbidden": (say("no permission to use {bus}"), _JOIN_GROUP),
    # The pins, which the buttons, the buzzer and an SPI display use
    "no-library": (say("{library} cannot be loaded"), say("on a Pi: sudo apt install python3-{library}")),
    "pins-forbidden": (say("no permission to use the GPIO pins"), _JOIN_GROUP),
    "no-chip": (say("no Raspberry Pi GPIO chip was found"), say("on a Pi, set `chip` under [buttons]")),
    "wrong-chip": (say("gpiochip{number} cannot be opened"), say("remove `chip` from [buttons] in the settings")),
    "unknown-pi": (say("gpiozero cannot drive this board"), say("run on a Pi with python3-gpiozero 2 or later")),
    "button-pin-busy": (say("GPIO {pin} for {button} cannot be used"), _FREE_PIN),
    "pin-busy": (say("GPIO {pin} cannot be used"), _FREE_PIN),
    # Switching the Pi off
    "power-off-failed": (say("the Pi cannot be switched off"), _ALLOW_POWER_OFF),
    "power-off-refused": (say("switching off was refused"), _ALLOW_POWER_OFF),
}


def fault_of(error: DeviceError) -> Fault:
    values = tuple(error.values.items())
    cause, remedy = (replace(each, values=each.values + values) for each in CAUSES_AND_REMEDIES[error.code])
    if error.system_message:  # it is in English, so a translation may leave it out
        cause = say("{cause} ({system_message})", cause=cause, system_message=error.system_message)
    return Fault(error.device, Phrase("{cause}; {remedy}", (("cause", cause), ("remedy", remedy))))
