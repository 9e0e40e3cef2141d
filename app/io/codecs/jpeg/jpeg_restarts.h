#pragma once

#include "io/files/input_file.h"

#include <optional>

namespace texelview::io {

/// The rows of a JPEG at which decoding can begin, as a restart marker lies before them.
class RestartIndex {
public:
    /// Empty unless the picture has one scan, and such rows close together, and all its markers in order.
    static std::optional<RestartIndex> of(const InputFile& source, std::int64_t start);

    /// The picture from one row down, as a JPEG of its own.
    struct Entry {
        int row;
        QByteArray header;
        /// Of the data that follows the header.
        std::int64_t offset;
    };
    /// The last that gives the rows from `row` on just as the whole picture does.
    Entry entryFor(int row) const;

private:
    QByteArray header_;
    qsizetype heightAt_ = 0;
    int rowsApart_ = 0;
    /// Halved colour is interpolated between rows, so an entry's first rows are only there for the next.
    bool needsRowsAbove_ = false;
    std::vector<std::int64_t> offsets_;
};

} // namespace texelview::io
