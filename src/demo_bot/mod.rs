//! The bundled bot. It knows only the audio that it hears, and its rules are its own.
