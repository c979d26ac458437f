//! Warnings about rules that are well formed but probably not what their author meant.
