// Faces that are plain enough to draw at any size, and lifelike enough for the eye cascades.
#pragma once

#include <vector>

#include "core/operation.hpp"

namespace warplens::test {

struct Face {
  double x = 0;  ///< Of the point between the eyes.
  double y = 0;
  double pupil = 0;  ///< The diameter.
  float3 pupil_colour = {205, 35, 45};
};

/// On a blue ground. Each lamp is a plain red disc.
Image draw_faces(Size size, const std::vector<Face>& faces, const std::vector<Eye>& lamps = {});

std::vector<Eye> eyes_of_faces(const std::vector<Face>& faces);

}  // namespace warplens::test
