// patc: check std
// The bundled rules draw no warning.
