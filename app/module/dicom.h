#pragma once

#include "module/channel.h"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>

namespace texelview::module {

/// The type that holds the values of every frame.
struct GreyType {
    std::string name;
    int bytes;
    /// Those that are used, where the values are as stored; otherwise 0.
    int bits = 0;
};

int numberIn(DcmDataset& data, const DcmTagKey& tag);
std::string textIn(DcmDataset& data, const DcmTagKey& tag);

/// Gives its count of frames, and fails for one whose pixels cannot be had.
int loadDicom(DcmFileFormat& file, const std::string& path);
GreyType greyTypeOf(DcmDataset& data, int frames);
Pixels describeFrame(DcmFileFormat& file, int frame, const GreyType& grey);

/// The input is a folder of slices, which are its frames.
[[noreturn]] void serveDicomSeries();

} // namespace texelview::module
