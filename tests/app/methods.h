#pragma once

#include "files.h"

#include <random>

/// Noise with each colour sample moved by up to `amount` levels.
inline texel::Image disturbed(texel::Image image, int amount, unsigned seed = 1) {
    image = image.clone();
    std::mt19937 random(seed);
    for (int y = 0; y < image.height(); ++y)
        for (int i = 0; i < 4 * image.width(); ++i)
            if (std::uint8_t& sample = image.row<std::uint8_t>(y)[i]; i % 4 != 3)
                sample = std::uint8_t(std::clamp(sample + int(random() % (2 * amount + 1)) - amount, 0, 255));
    return image;
}

/// A folder "truth" of three images, and four that are ever further from it: "good", "fair", "poor" and
/// "bad".
inline void addMethods(const Files& files) {
    for (const int i : {1, 2, 3}) {
        const texel::Image truth = opaqueNoise({48, 40}, i);
        const QString name = QString("/%1.png").arg(std::array{"cat", "dog", "owl"}[i - 1]);
        files.add("truth" + name, truth);
        for (const auto& [method, amount] : {std::pair{"good", 2}, {"fair", 8}, {"poor", 20}, {"bad", 60}})
            files.add(method + name, disturbed(truth, amount * i));
    }
}
