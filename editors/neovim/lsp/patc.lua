return { cmd = { "patc", "lsp" }, filetypes = { "pat" }, root_markers = { ".git" } }
