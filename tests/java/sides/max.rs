pub fn reverse(bits: u32) -> u32 {
    bits.reverse_bits()
}
