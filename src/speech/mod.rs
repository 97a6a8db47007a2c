//! Speech recognition and synthesis.
