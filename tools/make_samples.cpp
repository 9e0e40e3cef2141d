// Draws the sample images: texelview-make-samples FOLDER
#include "io/image_file.h"
#include "io/qt_image.h"

#include <QGuiApplication>
#include <QPainter>
#include <QVector3D>

#include <cmath>
#include <numbers>

namespace {

using std::numbers::pi;
using Vector = QVector3D;
constexpr QSize canvas(1200, 800);

int level(double light) {
    return int(std::lround(255 * texel::TransferCurve::srgb().toEncoded(std::clamp(light, 0.0, 1.0))));
}

void drawZonePlate(QImage& image, QRect area) {
    for (int y = 0; y < area.height(); ++y) {
        for (int x = 0; x < area.width(); ++x) {
            // The rings reach the finest that pixels can hold at the middle of each side.
            const double squared =
                std::pow(x + 0.5 - area.width() / 2.0, 2) + std::pow(y + 0.5 - area.height() / 2.0, 2);
            const double fade = std::clamp((area.width() / 2.0 - std::sqrt(squared)) / 24, 0.0, 1.0);
            const int grey = level(0.45 + 0.44 * fade * std::cos(pi * squared / area.width()));
            image.setPixel(area.x() + x, area.y() + y, qRgb(grey, grey, grey));
        }
    }
}

QImage chart() {
    QImage image(canvas, QImage::Format_ARGB32);
    image.fill(QColor(0x23262c));
    drawZonePlate(image, {40, 40, 520, 520});
    QPainter painter(&image);
    for (int group = 0; group < 4; ++group) {
        const QRect box(40 + group * 133, 600, 120, 160);
        painter.fillRect(box, Qt::black);
        for (int at = 0, width = group + 1; at < 120; at += 2 * width)
            painter.fillRect(box.x() + at, box.y(), width, 76, Qt::white);
        for (int at = 0, width = group + 1; at + width <= 76; at += 2 * width)
            painter.fillRect(box.x(), box.y() + 84 + at, 120, width, Qt::white);
    }
    for (int i = 0; i < 8; ++i) {
        painter.fillRect(600 + 70 * i, 340, 70, 56, QColor::fromHsl(i * 45, 190, 140));
        painter.fillRect(600 + 70 * i, 396, 70, 40, QColor::fromHsl(0, 0, i * 255 / 7));
    }
    // Red beside green goes dark when it is mixed in the wrong light.
    for (int x = 0; x < 560; x += 8)
        painter.fillRect(600 + x, 452, 8, 44, x % 16 == 0 ? QColor(0xff2a2a) : QColor(0x1ed84a));

    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0xf4f1ea));
    for (int spoke = 0; spoke < 48; ++spoke)
        painter.drawPie(QRect(600, 40, 270, 270), spoke * 120, 60);
    painter.setPen(QColor(0xf4f1ea));
    for (int y = 30, size = 46; size >= 8; size = size * 3 / 4) {
        QFont font("DejaVu Sans");
        font.setPixelSize(size);
        painter.setFont(font);
        painter.drawText(900, y += size + 16, size > 20 ? "Texelview" : "Fine print, 0123456789");
    }

    painter.setCompositionMode(QPainter::CompositionMode_Source);
    painter.fillRect(600, 520, 560, 240, Qt::transparent);
    painter.setCompositionMode(QPainter::CompositionMode_SourceOver);
    for (int i = 0; i < 4; ++i) {
        const QPointF centre(718 + 108 * i, 640);
        QRadialGradient glow(centre, 116);
        QColor color = QColor::fromHsl((205 + 55 * i) % 360, 235, 145);
        glow.setColorAt(0.25, color);
        color.setAlpha(0);
        glow.setColorAt(1, color);
        painter.fillRect(QRectF(centre - QPointF(116, 116), QSizeF(232, 232)), glow);
    }
    return image;
}

struct Sphere {
    Vector centre;
    float radius;
    Vector color;
    float mirror;
};

const Sphere spheres[]{{{0, 1, 0}, 1, {0.9F, 0.9F, 0.92F}, 0.9F},
                       {{-1.9F, 0.7F, -0.9F}, 0.7F, {0.85F, 0.1F, 0.06F}, 0.05F},
                       {{1.75F, 0.6F, -1.1F}, 0.6F, {0.04F, 0.3F, 0.8F}, 0.05F},
                       {{0.45F, 0.3F, -2.2F}, 0.3F, {1, 0.68F, 0.2F}, 0.6F},
                       {{-0.75F, 0.22F, -2.5F}, 0.22F, {0.05F, 0.55F, 0.35F}, 0.05F}};

/// The nearest sphere, or null for the floor or the sky.
const Sphere* hit(Vector from, Vector way, float& distance) {
    distance = way.y() < 0 ? -from.y() / way.y() : INFINITY;
    const Sphere* nearest = nullptr;
    for (const Sphere& sphere : spheres) {
        const float along = Vector::dotProduct(sphere.centre - from, way);
        const float inside =
            sphere.radius * sphere.radius - (sphere.centre - from - way * along).lengthSquared();
        if (const float at = along - std::sqrt(std::max(inside, 0.0F));
            inside > 0 && at > 1e-3F && at < distance) {
            distance = at;
            nearest = &sphere;
        }
    }
    return nearest;
}

Vector trace(Vector from, Vector way, Vector sun, int bounces) {
    const Vector horizon(1, 0.72F, 0.5F);
    float distance = 0;
    const Sphere* sphere = hit(from, way, distance);
    if (std::isinf(distance)) {
        const float height = 1 - std::exp(-7 * way.y());
        const float glare = std::pow(std::max(Vector::dotProduct(way, sun), 0.0F), 300.0F);
        return horizon * (1 - height) + Vector(0.12F, 0.27F, 0.62F) * height + Vector(60, 54, 44) * glare;
    }
    const Vector at = from + way * distance;
    const Vector normal = sphere ? (at - sphere->centre) / sphere->radius : Vector(0, 1, 0);
    const bool isLightTile = (int(std::floor(at.x() * 1.5F)) + int(std::floor(at.z() * 1.5F))) % 2 == 0;
    const Vector color = sphere        ? sphere->color
                         : isLightTile ? Vector(0.72F, 0.7F, 0.66F)
                                       : Vector(0.04F, 0.045F, 0.06F);
    float blocked = 0;
    const float lit = hit(at, sun, blocked) ? 0 : std::max(Vector::dotProduct(normal, sun), 0.0F);
    Vector light = color * (Vector(1.25F, 1.05F, 0.8F) * lit + Vector(0.16F, 0.2F, 0.3F));
    if (bounces > 0) {
        const float facing = -Vector::dotProduct(way, normal);
        const float base = sphere ? sphere->mirror : 0.05F;
        const float mirror = base + (1 - base) * std::pow(1 - facing, 5.0F) * 0.6F;
        const Vector tint = base > 0.5F ? color : Vector(1, 1, 1);
        light = light * (1 - mirror) + tint * trace(at, way + normal * 2 * facing, sun, bounces - 1) * mirror;
    }
    const float haze = 1 - std::exp(-distance * distance / 2500);
    return light * (1 - haze) + horizon * haze;
}

QImage scene() {
    constexpr int rays = 36;
    QImage image(canvas, QImage::Format_RGB32);
    for (int y = 0; y < canvas.height(); ++y) {
        for (int x = 0; x < canvas.width(); ++x) {
            Vector sum;
            for (int ray = 0; ray < rays; ++ray) {
                const float u = (float(ray) + 0.5F) / rays;
                const float v = std::fmod(float(ray) * 0.618034F, 1.0F);
                const Vector way((float(x) + u - 600) / 1250, (400 - float(y) - v) / 1250 - 0.15F, 1);
                const Vector light = trace({0, 1.7F, -6.6F}, way.normalized(),
                                           Vector(-0.7F + v / 12, 0.62F + u / 12, -0.5F).normalized(), 4);
                sum +=
                    Vector(std::min(light.x(), 1.5F), std::min(light.y(), 1.5F), std::min(light.z(), 1.5F)) /
                    rays;
            }
            image.setPixel(x, y, qRgb(level(sum.x()), level(sum.y()), level(sum.z())));
        }
    }
    return image;
}

/// Seeds on a sunflower's spiral, fading into transparency.
QImage bloom() {
    QImage image(canvas * 3 / 4, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    constexpr int seeds = 700;
    for (int seed = seeds; seed > 0; --seed) {
        const double out = std::sqrt(double(seed) / seeds);
        const double angle = seed * pi * (3 - std::sqrt(5.0));
        painter.setBrush(QColor::fromHsl(int(410 - 200 * out) % 360, 235, 150,
                                         int(255 * std::min(1.0, 2.4 * (1.04 - out)))));
        painter.drawEllipse(QPointF(450 + 280 * out * std::cos(angle), 300 + 280 * out * std::sin(angle)),
                            7 + 6 * out, 7 + 6 * out);
    }
    return image;
}

} // namespace

int main(int argc, char** argv) try {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QGuiApplication application(argc, argv);
    const QString folder = QGuiApplication::arguments().value(1, ".");
    for (const auto& [name, image] : {std::pair{"chart", chart()}, {"spheres", scene()}, {"bloom", bloom()}})
        texelview::io::writeImage(folder + '/' + name + ".png",
                                  texelview::io::fromQImage(image, image.hasAlphaChannel()), {},
                                  {.overwrite = true});
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return 1;
}
