#include "core/sources/numbered_files.h"

#include "base/messages.h"
#include "core/pairing/pairing.h"
#include "io/folder.h"

namespace texelview {

namespace {

constexpr double usualRate = 24;

io::ReadOptions ofOneFile(io::ReadOptions options) {
    options.frame = 1;
    return options;
}

} // namespace

std::shared_ptr<NumberedFiles> NumberedFiles::in(const Path& folder) {
    if (!folder.isFolder() || io::holdsOnlyDicom(folder))
        return nullptr;
    const Paths names = io::imagesIn(folder);
    const QString pattern = names.size() < 2 ? QString() : numberingOf(names[0]).pattern;
    const bool isOneRun = !pattern.isEmpty() && withPattern(names, pattern) == names;
    return isOneRun && !io::videoExtensions().contains(names[0].extension())
               ? std::make_shared<NumberedFiles>(folder, names)
               : nullptr;
}

NumberedFiles::NumberedFiles(const Path& folder, Paths names)
    : folder_(folder.withoutLastSlash()), names_(std::move(names)),
      film_(std::make_shared<const io::VideoInfo>(
          io::VideoInfo{.seconds = double(names_.size()) / usualRate, .framesPerSecond = usualRate})) {}

Path NumberedFiles::fileOf(const io::ReadOptions& options) const {
    if (options.frame < 1 || options.frame > names_.size())
        refuse(QString("%1: there is no frame %2; the folder has %3")
                   .arg(folder_.shown(), QString::number(options.frame), QString::number(names_.size())));
    return folder_ / names_[options.frame - 1];
}

void NumberedFiles::describeAsFilm(io::FileInfo& info) const {
    info.frameCount = int(names_.size());
    std::erase_if(info.axes, [](const io::Axis& axis) { return axis.indexesFrames; });
    info.axes.insert(info.axes.begin(), {'T', info.frameCount, true});
    info.video = film_;
    info.fileBytes = 0;
}

io::FileInfo NumberedFiles::describe(const io::ReadOptions& options) {
    io::FileInfo info = io::readInfo(fileOf(options), ofOneFile(options));
    describeAsFilm(info);
    return info;
}

Frame NumberedFiles::read(const io::ReadOptions& options) {
    io::ImageFile file = io::readImage(fileOf(options), ofOneFile(options));
    describeAsFilm(file.info);
    return {file, shared_from_this(), folder_.absolute(), io::Part::of(options), revision(), file.image};
}

bool meetsVideo(const Path& folder, const Paths& inputs, const io::ReadOptions& options) {
    return folder.isFolder() &&
           std::ranges::any_of(inputs, [&](const Path& each) { return io::isVideo(each, options); }) &&
           NumberedFiles::in(folder);
}

} // namespace texelview
