//! Proves or refutes a rule.
