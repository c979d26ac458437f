vim.filetype.add({ extension = { pat = "pat" } })
