uniform vec3 markColour;
uniform bool casing;
out vec4 colour;

void main() {
    colour = vec4(casing ? 0.15 * markColour : markColour, 1.0);
}
