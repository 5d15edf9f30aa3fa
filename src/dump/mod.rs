//! Reads and writes facts as Soufflé does.
