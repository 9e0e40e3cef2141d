#pragma once

// Optional: the only header that needs OpenCV's. Link texel::opencv to use it.
#include "texel/engine.h"
#include "texel/error.h"

#include <opencv2/core.hpp>

namespace texel {

/// Copies a grey, BGR or BGRA matrix of 8-bit, 16-bit or float samples. Integers are taken as sRGB, and
/// floats as linear.
inline Image fromMat(const cv::Mat& mat) {
    const int channels = mat.channels();
    const int type = mat.depth();
    if ((type != CV_8U && type != CV_16U && type != CV_32F) || channels == 2 || channels > 4 || mat.dims != 2)
        throw Error("a cv::Mat must have 1, 3 or 4 channels of CV_8U, CV_16U or CV_32F");
    const Depth depth = type == CV_8U ? Depth::U8 : type == CV_16U ? Depth::U16 : Depth::F32;
    Image image({mat.cols, mat.rows}, {.depth = depth, .space = {}, .hasAlpha = channels == 4});
    cv::Mat rgba(mat.size(), CV_MAKETYPE(type, 4), image.row(0));
    if (channels < 4)
        rgba.setTo(cv::Scalar::all(type == CV_8U ? 255 : type == CV_16U ? 65535 : 1));
    const int fromTo[]{channels == 1 ? 0 : 2, 0, channels == 1 ? 0 : 1, 1, 0, 2, 3, 3};
    cv::mixChannels(&mat, 1, &rgba, 1, fromTo, channels == 4 ? 4 : 3);
    return image;
}

/// Copies a colour image's stored numbers to BGRA, or to BGR if it has no alpha. Types that fromMat() does
/// not take become floats.
inline cv::Mat toMat(const Image& any) {
    if (any.format().isData())
        throw Error("only colour can become a BGR matrix");
    const Depth depth = std::min(any.format().depth, Depth::F32);
    const bool isReady = any.format().channels == 4 && any.format().depth == depth;
    const Image image = isReady ? any : Engine::cpu().process(any, {}, {.depth = depth, .asRgba = true});
    const int type = depth == Depth::U8 ? CV_8U : depth == Depth::U16 ? CV_16U : CV_32F;
    const cv::Mat rgba(image.height(), image.width(), CV_MAKETYPE(type, 4),
                       const_cast<std::byte*>(image.row(0)), image.stride());
    cv::Mat mat(rgba.size(), CV_MAKETYPE(type, image.format().hasAlpha ? 4 : 3));
    const int fromTo[]{2, 0, 1, 1, 0, 2, 3, 3};
    cv::mixChannels(&rgba, 1, &mat, 1, fromTo, mat.channels());
    return mat;
}

} // namespace texel
