#pragma once

#include "io/image_file.h"

#include <future>

namespace texelview {

/// Loads FFmpeg and finds the frames of the videos among these files, while the program gets ready for them.
class HeadStart {
public:
    HeadStart(const Paths& files, io::ReadOptions options) {
        constexpr int mostFiles = 8;
        options.stop = stop_.get_token();
        // A failure is reported when the file is opened.
        for (const Path& file : files.mid(0, mostFiles))
            if (io::isVideo(file, options))
                scans_.push_back(
                    std::async(std::launch::async | std::launch::deferred, io::readInfo, file, options));
    }
    HeadStart(const HeadStart&) = delete;
    HeadStart& operator=(const HeadStart&) = delete;
    ~HeadStart() { stop_.request_stop(); }

private:
    std::stop_source stop_;
    std::vector<std::future<io::FileInfo>> scans_;
};

} // namespace texelview
