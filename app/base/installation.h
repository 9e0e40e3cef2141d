#pragma once

#include <filesystem>

namespace texelview {

/// Of the installation, or of the build.
inline std::filesystem::path installedPrefix() {
    std::error_code withoutProc;
    return std::filesystem::read_symlink("/proc/self/exe", withoutProc).parent_path().parent_path();
}

/// The wheel or the archive, which bring their own libraries.
inline bool isPortableRelease() {
    std::error_code unreadable;
    return exists(installedPrefix() / "share/texelview/fonts", unreadable);
}

} // namespace texelview
