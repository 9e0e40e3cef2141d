#pragma once

#include "base/path.h"

#include <texel/error.h>

#include <new>
#include <string>

namespace texelview::io {

/// The file is of a format that we read, but breaks its rules. what() is the cause alone.
class Damaged : public texel::Error {
public:
    using Error::Error;
    static Damaged cutShort() { return Damaged("it is cut short"); }
};

/// An output is there already, and may not be replaced.
class AlreadyExists : public texel::Error {
public:
    using Error::Error;
    static constexpr const char* cause = "the file already exists";
};

/// A valid file of a variant that we do not read.
inline texel::Error unsupported(const std::string& what) {
    return texel::Error(what + " is not supported");
}

/// Runs the work; a failure keeps its type and becomes one line that starts with the path.
template <typename Work>
auto namingFile(const Path& path, Work work) {
    const auto line = [&](const char* cause) {
        return QString(path.shown() + ": " + readable(losslessText(cause)).simplified())
            .replace('\n', ' ')
            .toStdString();
    };
    try {
        return work();
    } catch (const texel::Cancelled&) {
        throw;
    } catch (const texel::DeviceError&) {
        throw;
    } catch (const texel::OutOfMemory& error) {
        throw texel::OutOfMemory(line(error.what()));
    } catch (const AlreadyExists& error) {
        throw AlreadyExists(line(error.what()));
    } catch (const std::bad_alloc&) {
        throw texel::OutOfMemory(line("not enough memory"));
    } catch (const std::exception& error) {
        throw texel::Error(line(error.what()));
    }
}

} // namespace texelview::io
