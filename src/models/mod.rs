//! The model cache.
