"""The OLED and its six buttons. A module of `screens` has all of one screen: content, buttons and pixels."""
