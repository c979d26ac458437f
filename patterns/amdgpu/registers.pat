// What the rules that hold more values in registers ask first.

/// The registers that the code generator is taken to need, beyond the values that are live in the IR.
/// Set it below 0 to trade occupancy for shorter code.
param registers_to_spare = 8

/// Whether the function can hold that many more words in each lane, and still run as many waves as the hardware allows.
def has_room_for(words) = live_registers() + words + registers_to_spare <= free_registers()
