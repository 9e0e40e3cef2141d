// Straight from the DCMTK that OpenImageIO is built on. OpenImageIO 2.4 asks that for a picture to display,
// which shifts signed values, and scrambles those of a CT.
#include "module/channel.h"

#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dcxfer.h>
#include <dcmtk/dcmimage/diregist.h>
#include <dcmtk/dcmimgle/dcmimage.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>

#include <cstring>

namespace texelview::module {
namespace {

int numberIn(DcmDataset& data, const DcmTagKey& tag) {
    Uint16 number = 0;
    data.findAndGetUint16(tag, number);
    return number;
}

std::string textIn(DcmDataset& data, const DcmTagKey& tag) {
    OFString text;
    data.findAndGetOFStringArray(tag, text);
    return {text.c_str(), text.size()};
}

/// DCMTK holds grey values in the narrowest type that has room for them.
void copyGrey(const DiPixel& from, std::size_t count, int bytes, void* pixels) {
    const auto copy = [&]<typename Sample>(Sample) {
        auto* out = static_cast<char*>(pixels);
        for (std::size_t i = 0; i < count; ++i, out += bytes) {
            const auto value = std::int64_t{static_cast<const Sample*>(from.getData())[i]};
            std::memcpy(out, &value, bytes);
        }
    };
    switch (from.getRepresentation()) {
    case EPR_Uint8: return copy(Uint8{});
    case EPR_Sint8: return copy(Sint8{});
    case EPR_Uint16: return copy(Uint16{});
    case EPR_Sint16: return copy(Sint16{});
    case EPR_Uint32: return copy(Uint32{});
    case EPR_Sint32: return copy(Sint32{});
    }
}

Pixels describeFrame(DcmFileFormat& file, int frame) {
    DcmDataset& data = *file.getDataset();
    const std::string model = textIn(data, DCM_PhotometricInterpretation);
    const bool isGrey = model.starts_with("MONOCHROME");
    const int allocated = numberIn(data, DCM_BitsAllocated);
    const int bits = allocated <= 8 ? 8 : allocated <= 16 || !isGrey ? 16 : 32;
    const std::size_t count = std::size_t(numberIn(data, DCM_Columns)) * numberIn(data, DCM_Rows);
    say("width", numberIn(data, DCM_Columns));
    say("height", numberIn(data, DCM_Rows));
    say("channels", isGrey ? 1 : 3);
    say("alpha", -1);
    say("type",
        (isGrey && numberIn(data, DCM_PixelRepresentation) == 1 ? "int" : "uint") + std::to_string(bits));
    if (isGrey)
        say("data");
    if (model == "MONOCHROME1")
        say("unread", "inverse");
    const auto isOtherThan = [&](const DcmTagKey& tag, double usual) {
        return data.tagExistsWithValue(tag) && std::strtod(textIn(data, tag).c_str(), nullptr) != usual;
    };
    if (isOtherThan(DCM_RescaleSlope, 1) || isOtherThan(DCM_RescaleIntercept, 0))
        say("unread", "rescale");
    // Nothing that names the patient.
    for (const DcmTagKey& tag :
         {DCM_Modality, DCM_Manufacturer, DCM_SeriesDescription, DCM_PixelSpacing, DCM_SliceThickness,
          DCM_BitsStored, DCM_RescaleSlope, DCM_RescaleIntercept, DCM_WindowCenter, DCM_WindowWidth})
        say("field", std::string(DcmTag(tag).getTagName()) + '\t' + textIn(data, tag));

    const auto read = [=, &file, syntax = data.getOriginalXfer()](void* pixels) {
        DicomImage image(&file, syntax, CIF_IgnoreModalityTransformation | CIF_UsePartialAccessToPixelData,
                         frame, 1);
        if (image.getStatus() == EIS_MemoryFailure)
            throw std::bad_alloc();
        if (image.getStatus() != EIS_Normal)
            fail("damage", DicomImage::getString(image.getStatus()));
        if (image.getInterData()->getInputCount() < count)
            fail("damage", "it is cut short");
        if (isGrey)
            copyGrey(*image.getInterData(), count, bits / 8, pixels);
        else if (image.getOutputData(pixels, count * 3 * bits / 8, bits) == 0)
            fail("damage", "its colours cannot be decoded");
    };
    return {count * (isGrey ? 1 : 3) * bits / 8, read};
}

} // namespace

void serveDicom() {
    DJDecoderRegistration::registerCodecs();
    DJLSDecoderRegistration::registerCodecs();
    DcmRLEDecoderRegistration::registerCodecs();
    DcmFileFormat file;
    if (const OFCondition loaded = file.loadFile(inputPath.c_str()); loaded.bad())
        fail("damage", loaded == EC_StreamNotifyClient || loaded == EC_InvalidStream ? "it is cut short"
                                                                                     : loaded.text());
    DcmDataset& data = *file.getDataset();
    if (!data.tagExists(DCM_PixelData))
        fail("unsupported", "DICOM without integer pixels");
    const DcmXfer syntax(data.getOriginalXfer());
    if (syntax.isEncapsulated() && !DcmCodecList::canChangeCoding(syntax.getXfer(), EXS_LittleEndianExplicit))
        fail("unsupported", std::string("DICOM in ") + syntax.getXferName());

    const int frames = std::max(int(std::strtol(textIn(data, DCM_NumberOfFrames).c_str(), nullptr, 10)), 1);
    serve(frames, [&](int frame) { return describeFrame(file, frame); });
}

} // namespace texelview::module
