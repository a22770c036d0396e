/*
 * Stands in for a Pi's header: a GPIO chip, I2C bus 1 and SPI bus 0, with a display on either bus.
 *
 * Debian's kernel has no gpio-sim, and its i2c-stub refuses the plain I2C transfers in which luma sends a picture.
 * Bit N of the parameter `grounded` joins GPIO N to ground. What the display is sent goes to the kernel's trace.
 */
#include <linux/gpio/driver.h>
#include <linux/i2c.h>
#include <linux/irq.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/spi/spi.h>

enum { PINS = 28, DC_PIN = 24, DISPLAY_ADDRESS = 0x3c, I2C_DATA_FOLLOWS = 0x40, BYTES_A_LINE = 64 };

static unsigned long grounded, pulled_up, outputs, driven_high, watched;
static bool unplugged;
module_param(unplugged, bool, 0644);

static void show(const char *bus, bool is_data, const u8 *bytes, int length)
{
	for (int at = 0; at < length; at += BYTES_A_LINE)
		trace_printk("%s %s %*phN\n", bus, is_data ? "data" : "command", min(length - at, BYTES_A_LINE), bytes + at);
}

static int get_level(struct gpio_chip *chip, unsigned int pin)
{
	if (test_bit(pin, &outputs))
		return test_bit(pin, &driven_high);
	return test_bit(pin, &pulled_up) && !test_bit(pin, &grounded);
}

static void set_level(struct gpio_chip *chip, unsigned int pin, int level)
{
	assign_bit(pin, &driven_high, level);
}

static int make_input(struct gpio_chip *chip, unsigned int pin)
{
	clear_bit(pin, &outputs);
	return 0;
}

static int make_output(struct gpio_chip *chip, unsigned int pin, int level)
{
	set_bit(pin, &outputs);
	set_level(chip, pin, level);
	return 0;
}

static int set_pull(struct gpio_chip *chip, unsigned int pin, unsigned long config)
{
	enum pin_config_param pull = pinconf_to_config_param(config);

	if (pull != PIN_CONFIG_BIAS_PULL_UP && pull != PIN_CONFIG_BIAS_PULL_DOWN && pull != PIN_CONFIG_BIAS_DISABLE)
		return -ENOTSUPP; /* so the kernel debounces in software, as on a Pi */
	assign_bit(pin, &pulled_up, pull == PIN_CONFIG_BIAS_PULL_UP);
	return 0;
}

static void ignore_edges(struct irq_data *line)
{
	clear_bit(line->hwirq, &watched);
}

static void watch_edges(struct irq_data *line)
{
	set_bit(line->hwirq, &watched);
}

static const struct irq_chip edges = {
	.name = "header", .irq_mask = ignore_edges, .irq_unmask = watch_edges, .flags = IRQCHIP_IMMUTABLE,
};

static struct gpio_chip gpio = {
	.label = "pinctrl-stand-in", .base = -1, .ngpio = PINS,
	.get = get_level, .set = set_level, .set_config = set_pull,
	.direction_input = make_input, .direction_output = make_output,
	.irq = { .chip = (struct irq_chip *)&edges, .handler = handle_simple_irq },
};

static int ground(const char *text, const struct kernel_param *parameter)
{
	unsigned long changed = grounded;
	int pin, error = param_set_ulong(text, parameter);

	changed = (changed ^ grounded) & watched;
	for_each_set_bit(pin, &changed, PINS)
		generic_handle_domain_irq_safe(gpio.irq.domain, pin);
	return error;
}
module_param_call(grounded, ground, param_get_ulong, &grounded, 0644);

static int send_by_i2c(struct i2c_adapter *bus, struct i2c_msg *messages, int count)
{
	for (struct i2c_msg *each = messages; each < messages + count; each++) {
		if (unplugged || each->addr != DISPLAY_ADDRESS)
			return -EREMOTEIO;
		if (each->len && !(each->flags & I2C_M_RD))
			show("i2c", each->buf[0] == I2C_DATA_FOLLOWS, each->buf + 1, each->len - 1);
	}
	return count;
}

static u32 i2c_abilities(struct i2c_adapter *bus)
{
	return I2C_FUNC_I2C | I2C_FUNC_SMBUS_EMUL;
}

static const struct i2c_algorithm i2c_methods = { .master_xfer = send_by_i2c, .functionality = i2c_abilities };
static struct i2c_adapter i2c = { .name = "header", .nr = 1, .algo = &i2c_methods };

static int send_by_spi(struct spi_controller *bus, struct spi_device *device, struct spi_transfer *transfer)
{
	if (transfer->tx_buf)
		show("spi", get_level(&gpio, DC_PIN), transfer->tx_buf, transfer->len);
	return 0;
}

static int add_spi(struct device *parent)
{
	struct spi_board_info display = { .modalias = "dh2228fv", .max_speed_hz = 32000000 }; /* a name that spidev takes */
	struct spi_controller *spi = spi_alloc_master(parent, 0);

	if (!spi)
		return -ENOMEM;
	spi->bus_num = 0;
	spi->num_chipselect = 1;
	spi->transfer_one = send_by_spi;
	return spi_register_controller(spi) ?: spi_new_device(spi, &display) ? 0 : -ENODEV;
}

static int __init add_header(void)
{
	struct platform_device *header = platform_device_register_simple("header", -1, NULL, 0);

	if (IS_ERR(header))
		return PTR_ERR(header);
	gpio.parent = i2c.dev.parent = &header->dev;
	return gpiochip_add_data(&gpio, NULL) ?: i2c_add_numbered_adapter(&i2c) ?: add_spi(&header->dev);
}
module_init(add_header);
MODULE_LICENSE("GPL"); /* the kernel offers these calls to no other module */
