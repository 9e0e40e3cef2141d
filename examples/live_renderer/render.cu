// A progressive path tracer that is watched converging. Start `texelview --live`, and then
// `live-renderer [PASSES]`. Without a GPU it renders a smaller picture on the CPU.
#include <cuda_runtime.h>

// After the runtime, so that it has CudaViewer.
#include <texelview.h>

#include <cmath>
#include <cstdio>

#define ANYWHERE __host__ __device__

struct Vector {
    float x, y, z;

    ANYWHERE Vector operator+(Vector v) const { return {x + v.x, y + v.y, z + v.z}; }
    ANYWHERE Vector operator-(Vector v) const { return {x - v.x, y - v.y, z - v.z}; }
    ANYWHERE Vector operator*(Vector v) const { return {x * v.x, y * v.y, z * v.z}; }
    ANYWHERE Vector operator*(float s) const { return {x * s, y * s, z * s}; }
    ANYWHERE float dot(Vector v) const { return x * v.x + y * v.y + z * v.z; }
    ANYWHERE Vector unit() const { return *this * (1 / sqrtf(dot(*this))); }
};

struct Random {
    unsigned state;

    ANYWHERE float next() {
        state = state * 747796405U + 2891336453U;
        const unsigned word = (state >> ((state >> 28) + 4) ^ state) * 277803737U;
        return float((word >> 22 ^ word) >> 8) / (1 << 24);
    }

    ANYWHERE Vector direction() {
        const float z = 2 * next() - 1;
        const float angle = 6.2831853F * next();
        return {sqrtf(1 - z * z) * cosf(angle), sqrtf(1 - z * z) * sinf(angle), z};
    }
};

struct Sphere {
    Vector centre;
    float radius;
    Vector albedo;
    bool isMirror;
};

ANYWHERE Vector lightAlong(Vector from, Vector direction, Random& random) {
    const Sphere spheres[]{{{0, -100.5F, -3}, 100, {0.5F, 0.5F, 0.5F}, false},
                           {{-1.1F, 0, -3}, 0.5F, {0.7F, 0.12F, 0.08F}, false},
                           {{0, 0, -3.3F}, 0.5F, {0.9F, 0.85F, 0.7F}, true},
                           {{1.1F, 0, -3}, 0.5F, {0.08F, 0.25F, 0.7F}, false}};
    Vector share{1, 1, 1};
    for (int bounce = 0; bounce < 6; ++bounce) {
        const Sphere* hit = nullptr;
        float nearest = INFINITY;
        for (const Sphere& sphere : spheres) {
            const Vector apart = sphere.centre - from;
            const float middle = apart.dot(direction);
            const float distance =
                middle - sqrtf(middle * middle - apart.dot(apart) + sphere.radius * sphere.radius);
            if (distance > 0.001F && distance < nearest) {
                nearest = distance;
                hit = &sphere;
            }
        }
        if (!hit)
            return share *
                   (direction.dot({-0.5F, 0.7F, 0.5F}) > 0.9F ? Vector{6, 5, 4} : Vector{0.2F, 0.27F, 0.4F});
        from = from + direction * nearest;
        const Vector normal = (from - hit->centre).unit();
        direction = hit->isMirror ? direction - normal * (2 * direction.dot(normal))
                                  : (normal + random.direction() * 0.999F).unit();
        share = share * hit->albedo;
    }
    return {};
}

struct Film {
    Vector* pixels;
    int width, height;

    /// Each pixel is the mean of the passes so far.
    ANYWHERE void addSample(int index, int pass, unsigned seed) const {
        Random random{index * 2654435761U ^ (pass + seed) * 2246822519U};
        const float across = (index % width + random.next() - width / 2.0F) / width;
        const float up = (height / 2.0F - index / width - random.next()) / width;
        const Vector light = lightAlong({0, 0.4F, 0}, Vector{across, up - 0.1F, -0.75F}.unit(), random);
        pixels[index] = pass == 0 ? light : pixels[index] + (light - pixels[index]) * (1.0F / (pass + 1));
    }
};

__global__ void addPass(Film film, int pass, unsigned seed) {
    if (const int index = blockIdx.x * blockDim.x + threadIdx.x; index < film.width * film.height)
        film.addSample(index, pass, seed);
}

int main(int argc, char** argv) try {
    using namespace texelview::client;
    const int passes = argc > 1 ? std::atoi(argv[1]) : 256;
    Film film{nullptr, 1280, 720};
    const bool hasGpu = cudaMalloc(&film.pixels, sizeof(Vector) * film.width * film.height) == cudaSuccess;
    std::vector<Vector> onHost(320 * 180);
    if (!hasGpu)
        film = {onHost.data(), 320, 180};

    CudaViewer viewer;
    const auto render = [&](int pass, unsigned seed) {
        if (hasGpu)
            addPass<<<film.width * film.height / 128 + 1, 128>>>(film, pass, seed);
        for (int index = 0; !hasGpu && index < film.width * film.height; ++index)
            film.addSample(index, pass, seed);
    };
    const auto show = [&](const char* name) {
        const Pixels pixels(&film.pixels->x, film.width, film.height, 3);
        if (hasGpu)
            viewer.showOnDevice(name, pixels, nullptr, Values::Linear);
        else
            viewer.show(name, pixels, Values::Linear);
    };

    for (int pass = 0; pass < 2 * passes; ++pass)
        render(pass, 1 << 24);
    show("reference");
    for (int pass = 0; pass < passes; ++pass) {
        render(pass, 0);
        show("render");
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
