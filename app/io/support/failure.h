#pragma once

#include <texel/error.h>

#include <QString>

#include <new>
#include <string>

namespace texelview::io {

/// The file is of a format that we read, but breaks its rules. what() is the cause alone.
class Damaged : public texel::Error {
public:
    using Error::Error;
    static Damaged cutShort() { return Damaged("it is cut short"); }
};

/// A valid file of a variant that we do not read.
inline texel::Error unsupported(const std::string& what) {
    return texel::Error(what + " is not supported");
}

/// Runs the work; a failure keeps its type and becomes one line that starts with the path.
template <typename Work>
auto namingFile(const QString& path, Work work) {
    const auto line = [&](const QString& cause) {
        return QString(path + ": " + cause.simplified()).replace('\n', ' ').toStdString();
    };
    try {
        return work();
    } catch (const texel::Cancelled&) {
        throw;
    } catch (const texel::OutOfMemory& error) {
        throw texel::OutOfMemory(line(error.what()));
    } catch (const std::bad_alloc&) {
        throw texel::OutOfMemory(line("not enough memory"));
    } catch (const std::exception& error) {
        throw texel::Error(line(error.what()));
    }
}

} // namespace texelview::io
