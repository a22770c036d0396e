"""The Pi's 40-pin header. Position 1 is the corner nearest the card slot; odd positions are the inner row."""

_ROWS = (
    "3V3 2 3 4 GND 17 27 22 3V3 10 9 11 GND 0 5 6 13 19 26 GND",
    "5V 5V GND 14 15 18 GND 23 24 GND 25 8 7 1 GND 12 GND 16 20 21",
)

SIGNAL_AT_POSITION = {
    2 * column + row + 1: signal for row, signals in enumerate(_ROWS) for column, signal in enumerate(signals.split())
}
GPIO_AT_POSITION = {position: int(signal) for position, signal in SIGNAL_AT_POSITION.items() if signal.isdigit()}
POSITION_OF_GPIO = {pin: position for position, pin in GPIO_AT_POSITION.items()}
