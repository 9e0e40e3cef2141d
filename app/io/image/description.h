#pragma once

#include "io/image/axes.h"
#include "io/image/video.h"
#include <QColor>

#include <texel/pair.h>

#include <QSizeF>
#include <QStringList>

namespace texelview::io {

/// What a file's header says.
struct FileInfo {
    /// Upright.
    texel::Size size;
    /// As readImage delivers it.
    texel::Format pixelFormat;
    texel::Windows windows;
    /// In lower case, such as "png", "jpeg", "exr", "npy" or "dicom".
    QString format;
    /// The name of the embedded colour profile; empty without one.
    QString profile;
    int frameCount = 1;
    /// All of them, Y and X too.
    Axes axes;
    AxesOrigin axesOrigin = AxesOrigin::File;
    /// OpenEXR's; or groups of bands, where a picture has more than fit in one image.
    QStringList layers;
    /// The one that is read, if there are any.
    QString layer;
    bool layersAreBands = false;
    /// Each layer is an array by itself, with its own size and frames.
    bool layersAreApart = false;
    /// The file's own, which differ from the image's where it is converted.
    QStringList channelNames;
    /// The file's own type, and its name as NumPy spells it.
    texel::Depth sampleDepth = texel::Depth::U8;
    QString sampleType;
    /// It has a palette, whose indices TakenAs::Data gives.
    bool isIndexed = false;
    /// The image no longer has the stored values, which TakenAs::Data would give.
    bool isConverted = false;
    /// Sentences on what is left unread, other frames and layers aside.
    QStringList remarks;

    /// Of the tiles or strips that can be read by themselves; 0x0 if there are none.
    texel::Size tile;
    /// So many frames are better read in order than by several readers.
    int framesPerRun = 1;
    /// Of the file; 0 if there is none.
    std::int64_t fileBytes = 0;
    /// Null unless it is one, or numbered files that stand in for one.
    std::shared_ptr<const VideoInfo> video;

    std::size_t imageBytes() const { return size.pixels() * pixelFormat.pixelBytes(); }
};

/// As in the file, in the processor's byte order.
struct TiffTag {
    int number = 0;
    int type = 0;
    QByteArray value;
};

struct ExrAttribute {
    QByteArray name;
    QByteArray type;
    QByteArray value;
};

/// What has become of the places of the pixels that a file stores, from the least change to the most.
enum class Geometry { Same, Scaled, Moved, Cut };

/// How the pixels differ from those that the metadata was written for.
struct Changes {
    Geometry geometry = Geometry::Same;
    QSizeF scale{1, 1};
    bool hasOtherColorSpace = false;
    bool hasOtherValues = false;
    bool hasOtherUnits = false;
};

/// What a microscope's or a scanner's file says of its axes, and of their units.
struct Calibration {
    /// As ImageJ, OME or tifffile write it into a TIFF.
    QByteArray description;
    /// In the description's unit.
    std::optional<QSizeF> pixelsPerUnit;
    /// TIFF's ResolutionUnit.
    int unitCode = 1;
    /// What steps have made of each pixel of the file since, and whether they have swapped its axes.
    QSizeF stretch{1, 1};
    bool isTransposed = false;
    /// Those of ImageJ's channels, which it keeps in another tag.
    QList<QColor> colors;
};

/// What travels from an input to the outputs made from it.
struct Metadata {
    /// Describes the pixels as delivered; empty when they were converted or had no profile.
    QByteArray iccProfile;
    /// These two are as the file has them.
    QByteArray exif;
    QByteArray xmp;
    /// Camera, lens, exposure and so on, as name and value, for people to read.
    QList<std::pair<QString, QString>> fields;
    std::optional<QSizeF> dotsPerInch;
    /// PNG's keywords with their text, and JPEG's "Comment".
    QList<std::pair<QString, QString>> texts;
    /// Records of the Information Interchange Model.
    QByteArray iptc;
    /// GeoTIFF's, and GDAL's about the values.
    std::vector<TiffTag> geoTags;
    /// Those that say nothing of how the pixels are stored.
    std::vector<ExrAttribute> exrAttributes;
    /// OpenEXR's. The data window is the image's origin and size.
    std::optional<texel::Rect> displayWindow;
    double pixelAspect = 1;
    /// The part that an OpenEXR layer lies in, and what the names of its channels start with.
    QString exrPart;
    QString exrPrefix;
    /// Of a TIFF, from 0: the band that each of the file's own channels is.
    std::vector<int> bands;
    std::optional<Calibration> calibration;
    /// As in FileInfo. Only arrays' decoders set them.
    Axes axes;
    AxesOrigin axesOrigin = AxesOrigin::File;
    /// For which an animation shows this frame, and how often it plays; 0 is for ever.
    std::optional<double> milliseconds;
    int plays = 0;
    /// A PNG's, and for an output the indices into it that give the pixels.
    std::vector<std::array<std::uint8_t, 4>> palette;
    texel::Image indices;
    /// It was read as data, whatever the steps have made of it.
    bool wasData = false;
    /// The file says that it is sRGB, or as good as.
    bool declaresColor = false;
    /// Bytes of 0 and 1 that stand for NumPy's bool.
    bool isBoolean = false;
    /// `fields` has some that no output can hold, such as a FITS file's cards or DICOM's tags.
    bool hasHeaderFields = false;
    /// The file also has data of other programs, which is not read.
    bool hasUnreadFields = false;
    /// A JPEG's XMP goes on in further segments, which are not read.
    bool hasExtendedXmp = false;
    Changes changes;
};

/// All that is known of a picture, besides its pixels.
struct Description {
    FileInfo info;
    Metadata metadata;
    /// Pixels that hold a NaN or an infinity.
    std::int64_t nonFinitePixels = 0;
    /// With ReadOptions::salvage: why only part of the image could be read.
    QString damage;
    /// Of a video's frame, unless it is read as data.
    std::shared_ptr<const texel::VideoFrame> video;
    std::optional<VideoMoment> moment;
};

struct ImageFile : Description {
    /// Frozen.
    texel::Image image;
};

} // namespace texelview::io
