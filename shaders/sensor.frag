// A disc in the colour of the reading with a light rim or, in a crowd, a faint speck.
uniform float diameter;
flat in vec3 fill;
out vec4 colour;

void main() {
    float inward = (0.5 - length(gl_PointCoord - 0.5)) * diameter;
    vec3 rim = vec3(0.88, 0.92, 0.96);
    colour = diameter < 4.0 ? vec4(rim, 0.35)
                            : vec4(mix(rim, fill, clamp(inward - 0.9, 0.0, 1.0)), clamp(inward + 0.3, 0.0, 1.0));
}
