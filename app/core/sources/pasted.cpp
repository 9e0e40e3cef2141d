#include "core/sources/pasted.h"

#include "base/messages.h"
#include "core/sources/reading.h"
#include "io/files/atomic_file.h"

namespace texelview {

using namespace texel;

namespace {

class PastedSource : public Source {
public:
    PastedSource(io::ImageFile file, Encoding encoding)
        : file_(std::move(file)), encoding_(std::move(encoding)) {
        file_.info.fileBytes = encoding_.bytes.size();
    }

    QString name() const override { return Text::tr("Pasted image"); }
    Frame read(const io::ReadOptions& options) override {
        return {file_, shared_from_this(), {}, io::Part::of(options), {}, file_.image};
    }
    Encoding encoding() const override { return encoding_; }
    bool isOnlyCopy() const override { return true; }

private:
    io::ImageFile file_;
    const Encoding encoding_;
};

} // namespace

Frame pastedFrame(Image pixels) {
    return pastedFrame({{io::infoOf(placeOf(pixels), pixels.format())}, std::move(pixels).frozen()});
}

Frame pastedFrame(io::ImageFile file) {
    // Only its first frame and layer were taken.
    file.info.remarks = io::whatIsLeftUnread(file.info, 1);
    file.info.frameCount = 1;
    file.info.video.reset();
    file.video.reset();
    file.moment.reset();
    file.info.layers.clear();
    return readFrame(std::make_shared<PastedSource>(std::move(file), Encoding{}), {});
}

Frame encodedFrame(const QByteArray& contents, const QString& extension, const io::ReadOptions& options) {
    return readFrame(
        std::make_shared<PastedSource>(io::readImageFrom(contents, options), Encoding{contents, extension}),
        options);
}

Path pastedFileName(const Frame& frame) {
    const Encoding encoding = frame.source->encoding();
    return "pasted-" + frame.source->made.toLocalTime().toString("yyyyMMdd-hhmmss-zzz") + '.' +
           (!encoding.bytes.isEmpty()         ? encoding.extension
            : frame.info.frameCount == 1      ? io::losslessExtension(frame.info.pixelFormat)
            : frame.info.pixelFormat.isData() ? "npy"
                                              : "tif");
}

io::Part writePasted(const Path& path, const Frame& frame) {
    if (const QByteArray bytes = frame.source->encoding().bytes; !bytes.isEmpty()) {
        io::writeFile(path, bytes, true);
        return frame.part;
    }
    const auto page = [&](int index) {
        Frame each = frame.info.frameCount == 1
                         ? frame
                         : frame.stack()->read(frame.part.at(index + 1, frame.part.layer).reading());
        if (frame.info.frameCount > 1)
            std::tie(each.metadata.axes, each.metadata.axesOrigin) =
                std::pair(frame.info.axes, io::AxesOrigin::User);
        return std::vector{io::Picture{each.pixels(), each.metadata}};
    };
    io::writePages(path, {frame.info.frameCount, page},
                   {.metadata = io::KeptMetadata::All, .overwrite = true, .keepsChannels = true});
    const bool isArray = frame.info.frameCount > 1 && frame.info.pixelFormat.isData();
    return {frame.part.frame, {}, frame.part.takenAs, isArray ? io::lettersOf(frame.info.axes) : QString()};
}

} // namespace texelview
