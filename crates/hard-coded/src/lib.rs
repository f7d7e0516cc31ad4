//! Makes the hard-coded data of a C program symbolic.
