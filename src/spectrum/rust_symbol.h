/* Makes names of the symbols of Rust's functions, whose hashes differ from one build to the next.
 */
#pragma once

/*
 * "shop::cart::total" for a symbol in either of rustc's manglings. One too intricate for that, such
 * as a method's, only loses its hashes. NULL if @symbol is not Rust's.
 */
char *rust_symbol_name(const char *symbol);
