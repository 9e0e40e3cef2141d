#pragma once

#include <array>
#include <memory>
#include <vector>

namespace texel {

/// linear = encoded >= knee ? (scale * encoded + offset) ^ gamma : slope * encoded
struct CurveParameters {
    double gamma = 1;
    double scale = 1;
    double offset = 0;
    double slope = 0;
    double knee = 0;

    bool operator==(const CurveParameters&) const = default;
};

/// How encoded values relate to linear light. Cheap to copy.
class TransferCurve {
public:
    /// For red, green and blue: linear light at two or more evenly spaced encoded values from 0 to 1,
    /// never falling.
    using Tables = std::array<std::vector<float>, 3>;

    static TransferCurve srgb();
    static TransferCurve linear();
    /// The camera curve of Rec. 709 and Rec. 2020.
    static TransferCurve rec709();
    explicit TransferCurve(const CurveParameters& parameters) : parameters_(parameters) {}
    /// Tables cost an extra pass on each side of the steps, so give parameters where they fit.
    explicit TransferCurve(Tables tables);

    /// Formulas continue above 1 and are mirrored below 0; tables end at 0 and 1.
    double toLinear(double encoded, int channel = 0) const;
    double toEncoded(double linear, int channel = 0) const;

    /// Null when the curve is a formula.
    const Tables* tables() const { return tables_.get(); }
    const CurveParameters& parameters() const { return parameters_; }

    bool operator==(const TransferCurve& other) const;

private:
    CurveParameters parameters_;
    std::shared_ptr<const Tables> tables_;
};

/// Row-major.
using Matrix3 = std::array<double, 9>;
constexpr Matrix3 identityMatrix{1, 0, 0, 0, 1, 0, 0, 0, 1};

Matrix3 product(const Matrix3& left, const Matrix3& right);
Matrix3 inverse(const Matrix3& matrix);

/// An RGB space; sRGB by default.
struct ColorSpace {
    TransferCurve curve = TransferCurve::srgb();
    /// From this space's linear RGB to linear sRGB.
    Matrix3 toSrgb = identityMatrix;

    bool operator==(const ColorSpace&) const = default;
};

/// From the linear RGB of one space to that of another.
Matrix3 conversion(const ColorSpace& from, const ColorSpace& to);
/// What linear red, green and blue of those primaries count for in luminance.
std::array<double, 3> luminanceOf(const Matrix3& toSrgb);

/// Ways to bring any amount of light into 0 to 1.
enum class ToneMap { None, Reinhard, Aces };

} // namespace texel
