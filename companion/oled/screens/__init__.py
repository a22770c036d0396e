"""One module for each screen. `companion.oled.current` chooses among them."""
