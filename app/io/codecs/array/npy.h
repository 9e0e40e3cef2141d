#pragma once

#include "io/codecs/array/array_reader.h"
#include "io/codecs/decoder.h"

namespace texelview::io {

// NumPy's format: a Python dictionary that describes an array, and then its elements.

constexpr QByteArrayView npySignature("\x93NUMPY", 6);

struct NpyHeader {
    /// The dictionary is only searched, never evaluated. Throws for an array that is no image.
    explicit NpyHeader(const ReadElements& read);

    ArrayLayout layout;
    bool isBoolean = false;
    /// Of the first element, and past the last.
    std::int64_t start = 0;
    std::int64_t end = 0;
};

/// For a file that is one array, and for one that holds several.
class ArrayDecoder : public ImageDecoder {
public:
    void decode(DecodeTarget& canvas) override;

protected:
    /// `read` counts from the start of the header.
    void describe(const NpyHeader& array, const ReadElements& read, const ReadOptions& options);
    bool seek(int frame) override;

private:
    std::optional<ArrayReader> reader_;
    int frame_ = 1;
    int firstChannel_ = 0;
};

} // namespace texelview::io
