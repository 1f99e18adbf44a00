// An Uno in simavr, in real time, with its UART on a pseudo-terminal.
//
// Its first line of output names the terminal. Then, each simulated 20 ms, it prints the time,
// the fan timer's compare and top values, and how often the buzzer's pin has changed.
// A line "PITCH_MV ROLL_MV RUN" on standard input sets its pins. It ends with that input.

#include <fcntl.h>
#include <pty.h>
#include <simavr/avr_adc.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { CLOCK_HZ = 16000000, SUPPLY_MV = 5000, REPORT_MS = 20, ICR1 = 0x86, OCR1A = 0x88 };

static avr_t *avr;
static int terminal, uart_is_full;
static unsigned buzzer_edges;

static avr_irq_t *irq(uint32_t device, int index) { return avr_io_getirq(avr, device, index); }
static avr_irq_t *uart(int index) { return irq(AVR_IOCTL_UART_GETIRQ('0'), index); }
static unsigned word_at(int address) { return avr->data[address] | avr->data[address + 1] << 8; }

static void on_byte(avr_irq_t *, uint32_t value, void *) {
  uint8_t byte = value;
  (void)!write(terminal, &byte, 1);  // lost if nobody reads, as on a wire
}
static void on_room(avr_irq_t *, uint32_t, void *) { uart_is_full = 0; }
static void on_full(avr_irq_t *, uint32_t value, void *) { uart_is_full = value; }
static void on_buzzer(avr_irq_t *, uint32_t, void *) { buzzer_edges++; }

static void set_pins(unsigned pitch_mv, unsigned roll_mv, unsigned run) {
  avr_raise_irq(irq(AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0), pitch_mv);
  avr_raise_irq(irq(AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC1), roll_mv);
  avr_raise_irq(irq(AVR_IOCTL_IOPORT_GETIRQ('D'), 2), !run);
}

static int follow_input(void) {
  char line[64] = {0};
  unsigned pitch_mv, roll_mv, run;
  ssize_t length = read(STDIN_FILENO, line, sizeof line - 1);
  if (sscanf(line, "%u %u %u", &pitch_mv, &roll_mv, &run) == 3) set_pins(pitch_mv, roll_mv, run);
  return length != 0;
}

static void power_up(const char *elf) {
  static elf_firmware_t firmware;
  elf_read_firmware(elf, &firmware);
  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  avr->frequency = CLOCK_HZ;
  avr->vcc = avr->avcc = avr->aref = SUPPLY_MV;

  uint32_t flags = 0;  // by default the UART prints, and sleeps when it is polled
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  avr_irq_register_notify(uart(UART_IRQ_OUTPUT), on_byte, NULL);
  avr_irq_register_notify(uart(UART_IRQ_OUT_XON), on_room, NULL);
  avr_irq_register_notify(uart(UART_IRQ_OUT_XOFF), on_full, NULL);
  avr_irq_register_notify(irq(AVR_IOCTL_IOPORT_GETIRQ('D'), 7), on_buzzer, NULL);
  set_pins(SUPPLY_MV / 2, SUPPLY_MV / 2, 0);
}

int main(int, char **arguments) {
  int far_end;
  struct termios raw = {0};
  cfmakeraw(&raw);
  if (openpty(&terminal, &far_end, NULL, &raw, NULL)) return 1;
  fcntl(terminal, F_SETFL, O_NONBLOCK);
  fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);
  setlinebuf(stdout);
  puts(ttyname(far_end));
  power_up(arguments[1]);

  struct timespec due;
  clock_gettime(CLOCK_MONOTONIC, &due);
  for (unsigned long ms = 1; follow_input(); ms++) {
    uint8_t byte;
    while (!uart_is_full && read(terminal, &byte, 1) == 1) avr_raise_irq(uart(UART_IRQ_INPUT), byte);
    while (avr->cycle < ms * (CLOCK_HZ / 1000))
      if (avr_run(avr) == cpu_Crashed) return 1;
    if (ms % REPORT_MS == 0)
      printf("pins %lu %u %u %u\n", ms, word_at(OCR1A), word_at(ICR1), buzzer_edges);
    due.tv_nsec += 1000000;
    due.tv_sec += due.tv_nsec / 1000000000;
    due.tv_nsec %= 1000000000;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
  }
  return 0;
}
