#include <texel/engine.h>
#include <texel/opencv.h>

#include <iostream>

int main() try {
    const cv::Mat stripes = (cv::Mat_<uchar>(2, 2) << 0, 255, 0, 255);
    const texel::Engine engine = texel::Engine::cudaMayWork() ? texel::Engine::cuda() : texel::Engine::cpu();
    const std::array steps{texel::makeStep(texel::StepKind::Blur, {2}),
                           texel::makeStep(texel::StepKind::Scale, {0.5})};
    std::cout << texel::toMat(engine.process(texel::fromMat(stripes), steps)) << '\n'; // [188, 188, 188]
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
