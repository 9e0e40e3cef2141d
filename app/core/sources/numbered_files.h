#pragma once

#include "core/sources/source.h"

namespace texelview {

/// A folder of numbered pictures as the frames of one film, which is how it meets a video.
class NumberedFiles : public Source {
public:
    /// Null unless all its images are pictures of one numbered run.
    static std::shared_ptr<NumberedFiles> in(const Path& folder);
    NumberedFiles(const Path& folder, Paths names);

    Revision revision() const override { return {stampOf(folder_)}; }
    io::FileInfo describe(const io::ReadOptions& options) override;
    Frame read(const io::ReadOptions& options) override;

private:
    Path fileOf(const io::ReadOptions& options) const;
    void describeAsFilm(io::FileInfo& info) const;

    const Path folder_;
    const Paths names_;
    const std::shared_ptr<const io::VideoInfo> film_;
};

/// Whether one of these inputs is such a folder, and another a video.
bool meetsVideo(const Path& folder, const Paths& inputs, const io::ReadOptions& options);

} // namespace texelview
