#pragma once

#include "base/path.h"

#include <map>
#include <set>

namespace texelview::io {

/// The files that one command reads and writes. No output may be an input or another output, by any
/// spelling or link. Name every input before the first output. Empty paths are ignored.
class FileClaims {
public:
    void read(const Paths& inputs);
    /// Throws if the output is taken. It may replace an input only if all its uses are among `mayReplace`.
    void write(const Path& output, const Paths& mayReplace = {});

private:
    std::multiset<std::string> inputs_;
    std::map<std::string, Path> outputs_;
};

} // namespace texelview::io
