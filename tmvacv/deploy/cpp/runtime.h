// The arithmetic follows TMVA's, in float where TMVA's is, so that an event on a cut takes the same side.

inline void normalise(float *v, int n, const float *low, const float *scale)
{
   for (int j = 0; j < n; ++j) {
      const float fraction = (v[j] - low[j]) * scale[j];
      v[j] = fraction * 2 - 1;
   }
}

template <int N>
void rotate(float *v, const double *mean, const double *matrix)
{
   double sums[N] = {};
   for (int j = 0; j < N; ++j)
      for (int i = 0; i < N; ++i)
         sums[i] += (v[j] - mean[j]) * matrix[j * N + i];
   for (int i = 0; i < N; ++i)
      v[i] = static_cast<float>(sums[i]);
}

// A distribution function, as TMVA tabulates it at x.
inline double tabulated(double x, int bins, const double *edges, const float *heights)
{
   const int bin = static_cast<int>(std::upper_bound(edges + 1, edges + bins, x) - edges) - 1;
   const auto centre = [edges](int i) { return edges[i] + (edges[i + 1] - edges[i]) / 2; };
   const int left = std::max(0, std::min(x > centre(bin) ? bin : bin - 1, bins - 2));
   const double rise = static_cast<double>(heights[left + 1]) - heights[left];
   const double line = heights[left] + (x - centre(left)) * rise / (centre(left + 1) - centre(left));
   return static_cast<float>(std::max(line <= 1e-12 ? heights[bin] : line, 1e-12));
}

inline float flatten(float x, bool gaussian, int bins, const double *edges, const float *heights)
{
   const double step = (edges[bins] - edges[0]) / 10000, place = (x - edges[0]) / step - 0.5;
   const int left = static_cast<int>(std::max(0.0, std::min(place, 9998.0)));
   const double a = tabulated(edges[0] + (left + 0.5) * step, bins, edges, heights);
   const double b = tabulated(edges[0] + (left + 1.5) * step, bins, edges, heights);
   const double p = std::max(1e-9, std::min(a + (place - left) * (b - a), 1 - 1e-9));
   if (!gaussian)
      return static_cast<float>(p);
   const double tail = 1 - std::min(std::fabs(2 * p - 1), 0.99999999);
   double z = std::sqrt(-std::log(tail)); // Newton's method on log erfc, which is concave
   for (int i = 0; i < 8; ++i)
      z += std::log(std::erfc(z) / tail) * std::erfc(z) * std::exp(z * z) * 0.88622692545275801;
   return static_cast<float>(1.414213562 * (p < 0.5 ? -z : z));
}

// A root or child of zero or more is a node, and else leaf ~child. A variable below zero is a Fisher cut.
inline double forest(const float *x, int n, int trees, const int *roots, const double *boost, const int *variable,
                     const float *cut, const int *children, const float *leaves, const double *linear)
{
   double sum = 0;
   for (int tree = 0; tree < trees; ++tree) {
      int node = roots[tree];
      while (node >= 0) {
         bool passes;
         if (variable[node] >= 0) {
            passes = x[variable[node]] >= cut[node];
         } else {
            const double *row = linear + ~variable[node] * (n + 1);
            double fisher = row[n];
            for (int j = 0; j < n; ++j)
               fisher += row[j] * x[j];
            passes = fisher > cut[node];
         }
         node = children[2 * node + passes];
      }
      sum += boost[tree] * leaves[~node];
   }
   return sum;
}

inline double linear(double z) { return z; }
inline double sigmoid(double z) { return 1 / (1 + std::exp(-z)); }
inline double tanh(double z) { return std::tanh(z); }
inline double relu(double z) { return std::max(z, 0.0); }
inline double radial(double z) { return std::exp(-z * z / 2); }

// weights has a row for each input, and then the biases.
template <typename Input>
void layer(const Input *in, int inputs, const double *weights, double (*activation)(double), double *out, int outputs)
{
   std::copy(weights + inputs * outputs, weights + (inputs + 1) * outputs, out);
   for (int j = 0; j < inputs; ++j)
      for (int i = 0; i < outputs; ++i)
         out[i] += in[j] * weights[j * outputs + i];
   std::transform(out, out + outputs, out, activation);
}

inline float gaussian(const float *x, const float *z, int n, const float *gammas, float gamma)
{
   float squares = 0;
   for (int j = 0; j < n; ++j)
      squares += (z[j] - x[j]) * (z[j] - x[j]) * gammas[j];
   return static_cast<float>(std::exp(static_cast<double>(-squares * gamma)));
}

inline float polynomial(const float *x, const float *z, int n, float theta, int order)
{
   for (int j = 0; j < n; ++j)
      theta += z[j] * x[j];
   return static_cast<float>(std::pow(static_cast<double>(theta), order));
}

inline bool has_nan(const float *x)
{
   return std::any_of(x, x + n_variables, [](float value) { return std::isnan(value); });
}
