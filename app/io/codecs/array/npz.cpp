#include "base/messages.h"
#include "io/codecs/array/npy.h"
#include "io/codecs/array/zip.h"

namespace texelview::io {

// A ZIP archive of arrays, each of which is a layer.

namespace {

class NpzDecoder : public ArrayDecoder {
public:
    NpzDecoder(const InputFile& source, const ReadOptions& options) : source_(source) {
        QString cause = "it holds no NumPy arrays";
        for (const ZipEntry& entry : zipEntriesOf(source)) {
            if (options.stop.stop_requested())
                throw texel::Cancelled();
            if (entry.name.endsWith(".npy"))
                take(entry, cause);
        }
        if (arrays_.empty())
            refuse(cause);
        const auto takesAxes = [&](const auto& each) {
            return std::ssize(each.second.layout.shape) == options.axes.size();
        };
        if (!options.axes.isEmpty() && std::ranges::none_of(arrays_, takesAxes))
            axesOfArray(arrays_[layerIndex(options, names_)].second.layout.shape, options.axes);
        NpzDecoder::select(options);
    }

    bool select(const ReadOptions& options) override {
        const int index = layerIndex(options, names_);
        if (member_ && header_.layer == names_[index])
            return ImageDecoder::select(options);
        const auto& [entry, array] = arrays_[index];
        constexpr std::int64_t mostUnpacked = texel::maxPixels * 16;
        if (entry.isPacked && entry.size > mostUnpacked)
            refuse(QString("%1 unpacks to %2 bytes, past the limit of 16 GiB")
                       .arg(names_[index], QString::number(entry.size)));
        if (entry.size != array.end)
            throw Damaged(names_[index].toStdString() + " is not as long as its shape says");
        member_.emplace(source_, entry);
        // The axes that were named are for the arrays that have as many.
        const bool takesAxes = std::ssize(array.layout.shape) == options.axes.size();
        describe(array, std::bind_front(&ZipMember::read, &*member_),
                 {.frame = options.frame, .axes = takesAxes ? options.axes : QString()});
        header_.layers = names_;
        header_.layer = names_[index];
        header_.layersAreApart = names_.size() > 1;
        header_.unreadParts << Text::tr("the names of its arrays");
        if (!others_.isEmpty())
            header_.remarks
                << Text::tr("These arrays are no images, and are not read: %1.").arg(firstFewOf(others_));
        return true;
    }

    void decode(DecodeTarget& canvas) override {
        if (!canvas.salvaging)
            member_->verify(canvas.stop());
        ArrayDecoder::decode(canvas);
    }

private:
    /// `cause` gets why it is no image, if it is the first that is none.
    void take(const ZipEntry& entry, QString& cause) {
        const QString name = entry.name.chopped(4);
        if (name.isEmpty() || names_.contains(name))
            throw Damaged("its arrays lack names of their own");
        ZipMember member(source_, entry);
        try {
            arrays_.emplace_back(entry, NpyHeader(std::bind_front(&ZipMember::read, &member)));
            names_ << name;
        } catch (const Damaged&) {
            throw;
        } catch (const texel::Error& error) {
            cause = others_.isEmpty() ? name + ": " + error.what() : cause;
            others_ << name;
        }
    }

    const InputFile& source_;
    std::vector<std::pair<ZipEntry, NpyHeader>> arrays_;
    QStringList names_;
    QStringList others_;
    std::optional<ZipMember> member_;
};

} // namespace

std::unique_ptr<ImageDecoder> openNpz(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<NpzDecoder>(source, options);
}

} // namespace texelview::io
